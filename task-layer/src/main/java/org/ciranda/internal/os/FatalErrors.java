package org.ciranda.internal.os;

/** Tells what a policy's bug may throw from what says that the whole JVM is in trouble. */
public final class FatalErrors {
    private FatalErrors() {}

    /** Such an error, as of running out of memory, may strike the node's own code just as well, and ends the node. */
    public static void rethrowIfFatal(Throwable thrown) {
        if (thrown instanceof VirtualMachineError fatal && !(thrown instanceof StackOverflowError)) {
            throw fatal;
        }
    }
}
