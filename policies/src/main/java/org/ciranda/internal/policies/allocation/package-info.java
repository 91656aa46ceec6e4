/** Where does a task go, and what does an idle node do? */
@NullMarked
package org.ciranda.internal.policies.allocation;

import org.jspecify.annotations.NullMarked;
