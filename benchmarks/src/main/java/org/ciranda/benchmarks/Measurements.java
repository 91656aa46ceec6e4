package org.ciranda.benchmarks;

import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import com.google.common.primitives.Doubles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;

/** Several measurements of one thing. */
record Measurements(List<Double> values) {
    static Measurements of(double... values) {
        return new Measurements(Doubles.asList(values));
    }

    double median() {
        return Quantiles.median().compute(values);
    }

    double mean() {
        return Stats.meanOf(values);
    }

    String range() {
        Stats stats = Stats.of(values);
        return format(stats.min()) + "–" + format(stats.max());
    }

    /** The median, and the range. */
    @Override
    public String toString() {
        return format(median()) + (values.size() > 1 ? " (" + range() + ")" : "");
    }

    /** To three significant digits. */
    static String format(double value) {
        NumberFormat format = NumberFormat.getInstance(Locale.US);
        format.setMaximumFractionDigits(4);
        return format.format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
