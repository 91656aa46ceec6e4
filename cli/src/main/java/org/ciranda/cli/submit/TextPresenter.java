package org.ciranda.cli.submit;

import java.util.Arrays;
import java.util.List;
import org.ciranda.cli.output.Terminal;

/** For the results of a program's own job, of which only the JDK's types can be read here. */
public final class TextPresenter implements Presenter<Object> {
    @Override
    public Object row(Object result) {
        return result instanceof Number || result instanceof Boolean ? result : text(result);
    }

    @Override
    public void print(List<Object> results) {
        results.forEach(result -> Terminal.print(text(result)));
    }

    /** Spells out arrays of any type too. */
    private static String text(Object result) {
        String bracketed = Arrays.deepToString(new Object[] {result});
        return bracketed.substring(1, bracketed.length() - 1);
    }
}
