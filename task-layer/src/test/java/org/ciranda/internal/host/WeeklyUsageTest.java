package org.ciranda.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.ciranda.internal.protocol.WeeklyHours;
import org.junit.jupiter.api.Test;

class WeeklyUsageTest {
    private final WeeklyUsage usage = new WeeklyUsage();
    private long now = WeeklyHours.HOURS * WeeklyHours.HOUR_MICROS;

    @Test
    void anHourIsBusyIfMoreThanAQuarterOfItWas() {
        observeMinutes(minute -> minute < 10 || (minute >= 60 && minute < 80), 180);

        assertThat(IntStream.range(0, WeeklyHours.HOURS).filter(usage::isBusy)).containsExactly(1);
    }

    @Test
    void hoursWhenTheMachineIsOffAreBusy() {
        observeMinutes(minute -> false, 60);
        now += 2 * WeeklyHours.HOUR_MICROS;
        observeMinutes(minute -> false, 60);

        assertThat(IntStream.range(0, WeeklyHours.HOURS).filter(usage::isBusy)).containsExactly(1, 2);
    }

    @Test
    void oldWeeksFade() {
        int week = WeeklyHours.HOURS * 60;
        observeMinutes(minute -> true, 20 * week);
        observeMinutes(minute -> false, 2 * week);
        assertThat(usage.isBusy(5)).isTrue();

        observeMinutes(minute -> false, 4 * week);
        assertThat(usage.isBusy(5)).isFalse();
    }

    @Test
    void aWeekSaysHowLongUntilItsNextHour() {
        assertThat(WeeklyHours.of(hour -> hour == 2).untilNext(now + 1)).isEqualTo(2 * WeeklyHours.HOUR_MICROS - 1);
        assertThat(WeeklyHours.of(hour -> hour == 0).untilNext(now + 1)).isZero();
        assertThat(WeeklyHours.of(hour -> hour == 0).untilNext(now - 1)).isEqualTo(1);
        assertThat(WeeklyHours.of(hour -> false).untilNext(now)).isEqualTo(Long.MAX_VALUE);
    }

    private void observeMinutes(IntPredicate busy, int minutes) {
        for (int minute = 0; minute < minutes; minute++) {
            now += 60_000_000;
            usage.observe(now, Duration.ofMinutes(1), !busy.test(minute));
        }
    }
}
