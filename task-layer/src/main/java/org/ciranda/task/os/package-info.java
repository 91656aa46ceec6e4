/** What differs between Linux, macOS and Windows. */
@NullMarked
package org.ciranda.task.os;

import org.jspecify.annotations.NullMarked;
