/** Is this result good enough, and if not who runs the task next? */
@NullMarked
package org.ciranda.internal.policies.verification;

import org.jspecify.annotations.NullMarked;
