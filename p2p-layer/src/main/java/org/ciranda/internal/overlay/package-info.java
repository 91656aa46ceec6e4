/** What a node builds on top of any overlay. */
@NullMarked
package org.ciranda.internal.overlay;

import org.jspecify.annotations.NullMarked;
