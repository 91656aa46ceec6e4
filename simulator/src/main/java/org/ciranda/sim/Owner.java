package org.ciranda.sim;

import java.util.List;
import java.util.function.LongPredicate;
import org.ciranda.task.policy.Sample;

/** What a simulated machine's owner does with it. */
@FunctionalInterface
public interface Owner {
    Owner ABSENT = second -> List.of();

    /** What their programs use during one second, counted from the start of the simulation. */
    List<Sample.Program> at(long second);

    /** One program that takes the whole processor whenever the test holds. */
    static Owner busy(String program, LongPredicate when) {
        return second -> List.of(new Sample.Program(program, new Sample.Share(when.test(second) ? 1 : 0, 0)));
    }
}
