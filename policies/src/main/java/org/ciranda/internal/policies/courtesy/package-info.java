/** The machine's owner is back: go on, pause or move? */
@NullMarked
package org.ciranda.internal.policies.courtesy;

import org.jspecify.annotations.NullMarked;
