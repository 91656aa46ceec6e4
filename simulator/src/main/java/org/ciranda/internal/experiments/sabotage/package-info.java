/** The experiment {@code sabotage}, which tests the verification policies against guests that forge results. */
@NullMarked
package org.ciranda.internal.experiments.sabotage;

import org.jspecify.annotations.NullMarked;
