package org.ciranda.task.policy;

import java.time.Duration;
import java.util.List;

/**
 * What a machine was used for, since the sample before.
 *
 * @param length about a second while the node has tasks. A longer one is only an average, and says nothing of bursts
 * @param programs the owner's, which together are all that the machine did besides Ciranda's work
 * @param tasks what this node's worker processes took, with their children
 */
public record Sample(Duration length, List<Program> programs, Share tasks) {
    /** Parts of the whole machine, each from 0 to 1. */
    public record Share(double cpu, double memory) {
        public static final Share NONE = new Share(0, 0);

        public Share plus(Share other) {
            return new Share(cpu + other.cpu, memory + other.memory);
        }
    }

    /** All the processes of one executable. */
    public record Program(String name, Share use) {}

    public Share owner() {
        return programs.stream().map(Program::use).reduce(Share.NONE, Share::plus);
    }

    /** By how much the owner's use leaves less than the tasks need. There is a burst while either part is above 0. */
    public Share excess(Share need) {
        return owner().plus(need).plus(new Share(-1, -1));
    }

    public boolean isBurst(Share need) {
        Share excess = excess(need);
        return excess.cpu > 0 || excess.memory > 0;
    }
}
