/**
 * Checks the results of sites that a job does not trust, by votes and spot-checks. It sees tasks, attempts and nodes only
 * as the verification policy does, and cannot change them. Used on the loop alone.
 */
@NullMarked
package org.ciranda.internal.keeper.verify;

import org.jspecify.annotations.NullMarked;
