package org.ciranda.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class TextTableTest {
    private final TextTable table = new TextTable("policy", "s", "note");

    @Test
    void numbersAreAlignedRightAndTextLeft() {
        table.add("self-scheduling", new BigDecimal("12.50"), "slow");
        table.add("ws", 2, "");

        assertThat(table.lines())
                .containsExactly(
                        "policy               s  note", "self-scheduling  12.50  slow", "ws                   2");
    }

    @Test
    void oneNumberMakesAColumnNumeric() {
        table.add("a", 100, "x");
        table.add("b", "-", "y");

        assertThat(table.lines()).containsExactly("policy    s  note", "a       100  x", "b         -  y");
    }

    @Test
    void anEmptyTableShowsItsHeadings() {
        assertThat(table.lines()).containsExactly("policy  s  note");
    }

    @Test
    void aRowOfTheWrongLengthIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> table.add("ws")).withMessage("1 cells for 3 columns");
    }
}
