/** What the built-in experiments share. Each subpackage holds the experiments on one subject. */
@NullMarked
package org.ciranda.internal.experiments;

import org.jspecify.annotations.NullMarked;
