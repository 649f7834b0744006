package dev.tenon.session;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.plan.Lists;
import dev.tenon.type.Field;
import dev.tenon.type.RowValue;
import dev.tenon.type.Type;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps the records of one class to rows and back, by reflection. */
final class RecordType<R> {
    private static final ClassValue<RecordType<?>> CACHE = new ClassValue<>() {
        @Override
        protected RecordType<?> computeValue(Class<?> type) {
            return new RecordType<>(type);
        }
    };

    private final Class<R> type;
    private final List<RecordComponent> components;
    private final List<Method> accessors;
    private final Constructor<R> constructor;

    RecordType(Class<R> type) {
        this.type = type;
        this.components = List.of(type.getRecordComponents());
        this.accessors = components.stream().map(RecordComponent::getAccessor).toList();
        this.constructor = reflecting(() -> type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new)));
        // A record is often private to the class that uses it.
        if (!constructor.trySetAccessible() || !accessors.stream().allMatch(Method::trySetAccessible)) {
            throw new TenonException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot reach " + type.getName() + "; its module must open its package");
        }
    }

    /** The columns for these records. A decimal or time column gets the precision that their values need. */
    List<Field> fields(Collection<? extends R> records) {
        return components.stream()
                .map(component -> new Field(
                        component.getName(),
                        typeFor(component, records),
                        !component.getType().isPrimitive()))
                .toList();
    }

    List<@Nullable Object> values(R record) {
        List<@Nullable Object> values = new ArrayList<>(accessors.size());
        for (Method accessor : accessors) {
            values.add(reflecting(() -> accessor.invoke(record)));
        }
        return values;
    }

    /** A supplier that builds a record from the result's current row. */
    Supplier<R> readerOf(Result result) {
        // Several components cannot come from one column, unless they are its fields.
        if (components.size() > 1
                && result.columns().size() == 1
                && result.columns().get(0).type().isStruct()) {
            Supplier<@Nullable Object> struct = result.reader(0, type);
            return () -> type.cast(struct.get());
        }
        List<Supplier<?>> readers = components.stream()
                .<Supplier<?>>map(component -> result.reader(
                        columnOf(component, Lists.map(result.columns(), ColumnInfo::name)), component.getGenericType()))
                .toList();
        return () -> {
            Object[] values = readers.stream().map(Supplier::get).toArray();
            return reflecting(() -> constructor.newInstance(values));
        };
    }

    /** A record of the fields of a struct, which have these names. Unnamed ones count by position. */
    R of(List<String> names, BiFunction<Integer, java.lang.reflect.Type, @Nullable Object> field) {
        boolean byPosition = names.get(0).isEmpty() && names.size() == components.size();
        Object[] values = components.stream()
                .map(component -> field.apply(
                        byPosition ? components.indexOf(component) : columnOf(component, names),
                        component.getGenericType()))
                .toArray();
        return reflecting(() -> constructor.newInstance(values));
    }

    static RecordType<?> of(Class<?> type) {
        return CACHE.get(type);
    }

    RowValue struct(Object record) {
        return new RowValue(Lists.map(components, RecordComponent::getName), values(type.cast(record)));
    }

    private int columnOf(RecordComponent component, List<String> columns) {
        List<String> found = Lists.filter(columns, column -> Field.areAlike(component.getName(), column));
        if (found.size() != 1) {
            throw new TenonException(
                    found.isEmpty() ? ErrorCode.UNKNOWN_COLUMN : ErrorCode.AMBIGUOUS_NAME,
                    "%s needs one column named %s, but the query gives %s; name its columns with AS"
                            .formatted(type.getSimpleName(), component.getName(), columns));
        }
        return columns.indexOf(found.get(0));
    }

    private Type typeFor(RecordComponent component, Collection<? extends R> records) {
        Method accessor = accessors.get(components.indexOf(component));
        return fitted(
                JavaConversions.declaredBy(component.getGenericType()),
                component.getName(),
                records.stream().map(record -> reflecting(() -> accessor.invoke(record))));
    }

    /** The type with the precision that the values need, at any depth. */
    private static Type fitted(Type declared, String name, Stream<?> values) {
        if (!declared.contains(part -> part.isDecimal() || part.isTime() || part.isTimestamp())) {
            return declared;
        }
        List<?> present = values.filter(Objects::nonNull).toList();
        if (declared.isList()) {
            return Type.list(fitted(
                    declared.element(),
                    name,
                    present.stream().flatMap(list -> NestedParameters.elements(list).stream())));
        } else if (declared.isMap()) {
            Stream<?> keys = present.stream().flatMap(map -> ((Map<?, ?>) map).keySet().stream());
            Stream<?> mapped = present.stream().flatMap(map -> ((Map<?, ?>) map).values().stream());
            return Type.map(
                    fitted(declared.element().field(0), name, keys),
                    fitted(declared.element().field(1), name, mapped));
        } else if (declared.isStruct()) {
            List<RowValue> structs = Lists.map(present, NestedParameters::struct);
            List<Field> fields = new ArrayList<>();
            for (Field field : declared.fields()) {
                int index = fields.size();
                Stream<?> members =
                        structs.stream().map(struct -> struct.fields().get(index));
                fields.add(new Field(field.name(), fitted(field.type(), name + "." + field.name(), members)));
            }
            return Type.struct(fields);
        } else if (declared.isDecimal()) {
            return decimalFor(name, present);
        }
        boolean hasNanoseconds = present.stream()
                .anyMatch(value -> value instanceof TemporalAccessor time
                        && time.get(ChronoField.NANO_OF_SECOND) % Nanoseconds.PER_MICRO != 0);
        return hasNanoseconds ? declared.withNanoseconds() : declared;
    }

    private static Type decimalFor(String name, List<?> values) {
        long whole = 1;
        long scale = 0;
        for (Object each : values) {
            if (each instanceof BigDecimal value) {
                whole = Math.max(whole, (long) value.precision() - value.scale());
                scale = Math.max(scale, value.scale());
            }
        }
        if (whole + scale > Type.MAX_PRECISION) {
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "The values of %s need %d digits, and a DECIMAL has 38; round them".formatted(name, whole + scale));
        }
        return Type.decimal(
                whole + scale > Type.MAX_LONG_PRECISION ? Type.MAX_PRECISION : Type.MAX_LONG_PRECISION, (int) scale);
    }

    private interface Reflection<T> {
        T get() throws ReflectiveOperationException;
    }

    private <T> T reflecting(Reflection<T> work) {
        try {
            return work.get();
        } catch (InvocationTargetException thrown) {
            throw new TenonException(
                    ErrorCode.PROGRAM_FUNCTION, type.getSimpleName() + " has thrown " + thrown.getCause(), thrown);
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
