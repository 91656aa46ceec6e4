/** Getting values from the jobs that have them: what executors, keepers and clients all need in order to read blobs and refs. */
@NullMarked
package org.ciranda.internal.data;

import org.jspecify.annotations.NullMarked;
