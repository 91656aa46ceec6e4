/** The experiment {@code ring}, which compares Chord's lookups with the published figures. */
@NullMarked
package org.ciranda.internal.experiments.ring;

import org.jspecify.annotations.NullMarked;
