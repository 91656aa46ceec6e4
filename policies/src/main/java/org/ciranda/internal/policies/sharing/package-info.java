/** Whose task gets this slot? */
@NullMarked
package org.ciranda.internal.policies.sharing;

import org.jspecify.annotations.NullMarked;
