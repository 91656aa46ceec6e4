/** The experiment {@code favors}, which compares the ways of accounting for favors between sites. */
@NullMarked
package org.ciranda.internal.experiments.favors;

import org.jspecify.annotations.NullMarked;
