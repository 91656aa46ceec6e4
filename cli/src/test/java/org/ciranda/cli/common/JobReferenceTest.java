package org.ciranda.cli.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.util.List;
import java.util.Optional;
import org.ciranda.cli.common.JobReference.Candidate;
import org.ciranda.cli.common.JobReference.Choice;
import org.junit.jupiter.api.Test;

class JobReferenceTest {
    private static final List<Candidate> JOBS = List.of(
            new Candidate("aa11000000000000", "sweep", false),
            new Candidate("aa22000000000000", "sweep", true),
            new Candidate("bb33000000000000", "aa11", false),
            new Candidate("cc44000000000000", "train", false));

    @Test
    void aNameOrTheStartOfAnIdFindsItsJobAndAWholeIdNeedsNoList() {
        assertThat(find("train", Choice.NONE)).contains("cc44000000000000");
        assertThat(find("BB", Choice.NEWEST)).contains("bb33000000000000");
        assertThat(find("tra", Choice.NEWEST)).isEmpty();
        assertThat(new JobReference("DD55000000000000").among(() -> fail("It has listed the jobs"), Choice.NONE))
                .contains("dd55000000000000");
    }

    @Test
    void ofSeveralWithOneNameALookTakesTheNewestAndACancellationTheRunningOne() {
        assertThat(find("sweep", Choice.NEWEST)).contains("aa11000000000000");
        assertThat(find("sweep", Choice.RUNNING)).contains("aa22000000000000");
    }

    @Test
    void ofSeveralThatAreRunningACancellationOffersOnlyThose() {
        List<Candidate> jobs = List.of(JOBS.get(0), JOBS.get(1), new Candidate("dd55000000000000", "sweep", true));
        assertThatThrownBy(() -> new JobReference("sweep").among(() -> jobs, Choice.RUNNING))
                .hasMessageEndingWith("2 jobs, so give one's id: aa22000000000000, dd55000000000000");
    }

    @Test
    void nothingIsDestroyedOnAGuess() {
        assertThatThrownBy(() -> find("sweep", Choice.NONE))
                .hasMessageContainingAll("aa11000000000000", "aa22000000000000");
        assertThatThrownBy(() -> find("aa11", Choice.RUNNING)).hasMessageContaining("could be 2 jobs");
        assertThatThrownBy(() -> find("aa", Choice.NEWEST)).hasMessageContaining("could be 2 jobs");
        assertThatThrownBy(() -> find("cc", Choice.RUNNING)).hasMessageContaining("at least 4 digits");
        assertThatThrownBy(() -> find(" ", Choice.NEWEST)).hasMessageContaining("cannot be empty");
    }

    private static Optional<String> find(String text, Choice choice) {
        return new JobReference(text).among(() -> JOBS, choice);
    }
}
