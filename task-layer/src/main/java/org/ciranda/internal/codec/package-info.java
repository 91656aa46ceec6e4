/** Turns users' functions, inputs and results into bytes and back. None of it runs on the loop. */
@NullMarked
package org.ciranda.internal.codec;

import org.jspecify.annotations.NullMarked;
