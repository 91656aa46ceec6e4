/** Sample applications, and what they share. */
@NullMarked
package org.ciranda.samples;

import org.jspecify.annotations.NullMarked;
