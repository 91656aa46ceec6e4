/** Whose task gets this slot? */
@NullMarked
package org.ciranda.policies.sharing;

import org.jspecify.annotations.NullMarked;
