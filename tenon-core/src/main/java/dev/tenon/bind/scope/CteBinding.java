package dev.tenon.bind.scope;

import dev.tenon.expression.Column;
import dev.tenon.expression.ColumnFactory;
import dev.tenon.plan.Alias;
import dev.tenon.plan.logical.LogicalSharedScan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A name that WITH gives to some rows. {@code referenceFactory} gives them for an alias, in columns that no other use has. */
public record CteBinding(String name, Function<String, BoundQuery> referenceFactory) {
    /** An item whose uses read the {@link LogicalWith} of this id. */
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
