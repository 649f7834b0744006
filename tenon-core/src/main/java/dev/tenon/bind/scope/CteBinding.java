package dev.tenon.bind.scope;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Alias;
import dev.tenon.plan.logical.LogicalSharedScan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A CTE that is in scope. {@code referenceFactory} plans one reference to it under an alias, with columns that no other
 * reference has.
 */
public record CteBinding(String name, Function<String, BoundQuery> referenceFactory) {
    /** A CTE whose references scan the {@link LogicalWith} with this id. */
    public static CteBinding shared(int id, String name, BoundQuery definition, ColumnFactory factory) {
        List<Column> sources = definition.plan().columns();
        return new CteBinding(name, alias -> {
            List<Column> columns = IntStream.range(0, sources.size())
                    .mapToObj(i -> factory.create(
                            definition.names().get(i), sources.get(i).type()))
                    .toList();
            return new BoundQuery(
                    new LogicalSharedScan(id, new Alias(alias, factory.nextId()), columns, sources),
                    definition.names());
        });
    }

    public BoundQuery newReference(String alias) {
        return referenceFactory.apply(alias);
    }
}
