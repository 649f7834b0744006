package dev.tenon.execute;

import dev.tenon.execute.pipeline.OperatorContext;
import dev.tenon.execute.pipeline.RandomAccessRows;
import dev.tenon.execute.pipeline.RowCollector;
import dev.tenon.execute.stream.BoundedEvaluator;
import dev.tenon.expression.Column;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Projector;
import dev.tenon.function.Environment;
import dev.tenon.plan.physical.PhysicalValues;
import dev.tenon.vector.Batch;
import dev.tenon.vector.BatchSplitter;
import dev.tenon.vector.VectorBuilder;
import java.util.List;

/** Evaluates the rows of a VALUES list. */
final class ValuesRows {
    private static final Batch ONE_ROW = Batch.of(1, List.of());

    private ValuesRows() {}

    static RandomAccessRows of(PhysicalValues values, OperatorContext context) {
        RowCollector collector = new RowCollector(context.newStore("a VALUES list"));
        List<List<Expression>> rows = values.values();
        int maxRows =
                Math.min(context.batchSize(), Batch.maxRows(values.columns().size()));
        try (BoundedEvaluator evaluator = new BoundedEvaluator(1, context)) {
            int next = 0;
            while (next < rows.size()) {
                context.scheduler().check();
                List<List<Expression>> rest = rows.subList(next, Math.min(rows.size(), next + maxRows));
                Batch batch = leadingRows(rest, values.columns(), evaluator, context.environment());
                collector.keep(0, batch);
                next += batch.size();
            }
        }
        return collector.takeRows(values.columns());
    }

    /** As many of the rows as make a batch, by the size of their strings. */
    private static Batch leadingRows(
            List<List<Expression>> rows, List<Column> columns, BoundedEvaluator evaluator, Environment environment) {
        List<VectorBuilder> builders = columns.stream()
                .map(column -> VectorBuilder.of(column.type(), rows.size()))
                .toList();
        int count = 0;
        for (long bytes = 0; count < rows.size() && bytes < BatchSplitter.MAX_STRING_BYTES; count++) {
            bytes = 0;
            for (int column = 0; column < builders.size(); column++) {
                append(rows.get(count).get(column), builders.get(column), evaluator, environment);
                bytes += builders.get(column).stringBytes();
            }
        }
        return Batch.of(count, builders.stream().map(VectorBuilder::build).toList());
    }

    private static void append(
            Expression value, VectorBuilder builder, BoundedEvaluator evaluator, Environment environment) {
        if (value instanceof Literal literal) {
            builder.add(literal.value());
        } else {
            evaluator.start(ONE_ROW);
            builder.append(evaluator
                    .next(new Projector(List.of(value), List.of(), environment)::project)
                    .column(0));
        }
    }
}
