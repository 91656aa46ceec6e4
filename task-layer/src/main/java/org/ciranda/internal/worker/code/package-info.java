/** Packs a job's classes into jars at the submitter, and loads them on a node. None of it runs on the loop. */
@NullMarked
package org.ciranda.internal.worker.code;

import org.jspecify.annotations.NullMarked;
