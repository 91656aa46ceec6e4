/** What differs between Linux, macOS and Windows. */
@NullMarked
package org.ciranda.internal.os;

import org.jspecify.annotations.NullMarked;
