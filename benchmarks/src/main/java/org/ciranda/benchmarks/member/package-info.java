/** What runs in the measured processes. Each has one system on its class path, so shared code uses the JDK alone. */
@NullMarked
package org.ciranda.benchmarks.member;

import org.jspecify.annotations.NullMarked;
