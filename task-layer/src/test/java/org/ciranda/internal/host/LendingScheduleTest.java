package org.ciranda.internal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.internal.protocol.WeeklyHours;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LendingScheduleTest {
    private static final ZoneId ZONE = ZoneId.of("America/Sao_Paulo");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Mon-Fri 19:00-07:00, Sat-Sun",
                "sat - sun; MONDAY–FRIDAY 19 - 7",
                " Mo-Fr 19h-7h00, Sat, Sun,",
                "Sat 0-24, Sun 0-24, Mon-Fri 19.00-07.00"
            })
    void spellingsOfOneWeek(String text) {
        assertThat(week(text).subList(0, 24))
                .containsSequence(false, true, true, true, true, true)
                .filteredOn(on -> on)
                .hasSize(5);
        assertThat(week(text))
                .isEqualTo(week("Mon-Fri 19-24, Tue-Sat 0-7, Sat-Sun"))
                .filteredOn(on -> on)
                .hasSize(101);
    }

    @Test
    void periodsRunPastTheEndOfTheWeek() {
        assertThat(week("Sun 22-2")).isEqualTo(week("Sun 22-24, Mon 0-2"));
        assertThat(week("Sat-Mon")).isEqualTo(week("Mon, Sat, Sun"));
        assertThat(week("22-6")).filteredOn(on -> on).hasSize(56);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "nights", "Mon 9", "Mon 9-25", "Mon 9:60-10", "7pm-7am", "Mon, Wed 9-17", "T 1-2"})
    void anythingElseIsRefused(String text) {
        assertThatThrownBy(() -> LendingSchedule.parse(text, ZONE)).isInstanceOf(IllegalArgumentException.class);
    }

    /** Each hour, from a Monday's first. */
    private static List<Boolean> week(String text) {
        LendingSchedule hours = LendingSchedule.parse(text, ZONE);
        ZonedDateTime monday = ZonedDateTime.of(2030, 1, 7, 0, 30, 0, 0, ZONE);
        return IntStream.range(0, WeeklyHours.HOURS)
                .mapToObj(hour -> hours.allows(monday.plusHours(hour).toEpochSecond() * 1_000_000))
                .toList();
    }
}
