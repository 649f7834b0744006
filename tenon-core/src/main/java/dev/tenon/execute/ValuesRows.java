package dev.tenon.execute;

import dev.tenon.execute.pipeline.NumberedRows;
import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Projector;
import dev.tenon.function.Environment;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.type.Type;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.VectorBuilder;
import java.util.List;
import java.util.stream.IntStream;

/** Evaluates the rows of a VALUES list. */
final class ValuesRows {
    private static final Batch ONE_ROW = Batch.of(1, List.of());

    private ValuesRows() {}

    static NumberedRows of(PhysicalValues values, OperatorContext context) {
        RowCollector collector = new RowCollector(context.newStore("a VALUES list"));
        List<List<Expression>> rows = values.values();
        for (int first = 0; first < rows.size(); first += context.batchSize()) {
            context.scheduler().check();
            List<List<Expression>> some = rows.subList(first, Math.min(rows.size(), first + context.batchSize()));
            List<Vector> columns = IntStream.range(0, values.columns().size())
                    .mapToObj(column ->
                            column(some, column, values.columns().get(column).type(), context.environment()))
                    .toList();
            collector.keep(0, Batch.of(some.size(), columns));
        }
        return collector.takeRows(values.columns());
    }

    private static Vector column(List<List<Expression>> rows, int column, Type type, Environment environment) {
        VectorBuilder builder = VectorBuilder.of(type, rows.size());
        for (List<Expression> row : rows) {
            if (row.get(column) instanceof Literal literal) {
                builder.add(literal.value());
            } else {
                Projector projector = new Projector(List.of(row.get(column)), List.of(), environment);
                builder.append(projector.project(ONE_ROW, Scratch.HEAP).column(0));
            }
        }
        return builder.build();
    }
}
