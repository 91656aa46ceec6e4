package org.ciranda.cli.samples;

import java.util.List;
import org.ciranda.cli.output.Terminal;
import org.ciranda.cli.submit.Presenter;
import org.ciranda.samples.maxflow.FileFlow;
import org.ciranda.tables.TextTable;

public final class MaxFlowPresenter implements Presenter<FileFlow> {
    record Row(String file, String algorithm, long flow) {}

    @Override
    public Row row(FileFlow result) {
        return new Row(result.file(), result.algorithm().toString(), result.flow());
    }

    @Override
    public void check(List<FileFlow> results) {
        FileFlow.requireAgreement(results);
    }

    @Override
    public void print(List<FileFlow> results) {
        TextTable table = new TextTable("file", "algorithm", "flow");
        results.forEach(result -> table.add(result.file(), result.algorithm(), result.flow()));
        Terminal.print(table);
    }
}
