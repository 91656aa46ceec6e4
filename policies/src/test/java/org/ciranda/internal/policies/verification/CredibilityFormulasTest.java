package org.ciranda.internal.policies.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredibilityFormulasTest {
    private static final double NEWCOMER = CredibilityFormulas.weight(0.2, 0);

    @Test
    void itTakesFiveAgreeingNewcomers() {
        assertThat(CredibilityFormulas.isCredible(List.of(Math.pow(NEWCOMER, 4)), 0.001))
                .isFalse();
        assertThat(CredibilityFormulas.isCredible(List.of(Math.pow(NEWCOMER, 5)), 0.001))
                .isTrue();
    }

    @Test
    void aDissenterCountsAgainstThem() {
        assertThat(CredibilityFormulas.isCredible(List.of(Math.pow(NEWCOMER, 5), NEWCOMER), 0.001))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"0.2, 0.001, 92", "0.3, 0.00001, 15767"})
    void oneNodeIsCredibleAloneAfterSoManyChecks(double f, double epsilon, long k) {
        assertThat(CredibilityFormulas.isCredible(List.of(CredibilityFormulas.weight(f, k - 1)), epsilon))
                .isFalse();
        assertThat(CredibilityFormulas.isCredible(List.of(CredibilityFormulas.weight(f, k)), epsilon))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"0.7, 0", "0.7, 1", "0.95, 1", "1, 1000"})
    void agreementNeverCountsAgainstAResult(double f, long k) {
        assertThat(CredibilityFormulas.weight(f, k)).isEqualTo(1);
    }

    @Test
    void noWeightIsEnoughForAJobThatAcceptsNoErrors() {
        assertThat(CredibilityFormulas.isCredible(List.of(Math.pow(CredibilityFormulas.weight(0, 0), 3)), 0))
                .isFalse();
    }

    @Test
    void spotChecksStartAtAHalfAndThinOut() {
        assertThat(CredibilityFormulas.spotCheckRate(0.2, 0.01, 0)).isEqualTo(0.5);
        assertThat(CredibilityFormulas.spotCheckRate(0.2, 0.01, 92)).isCloseTo(0.1, within(0.001));
    }
}
