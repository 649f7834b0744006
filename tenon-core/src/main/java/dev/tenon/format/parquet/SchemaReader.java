package dev.tenon.format.parquet;

import dev.tenon.format.common.UniqueColumnNames;
import dev.tenon.type.Field;
import dev.tenon.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Maps a Parquet schema to SQL columns, by each element's logical type or its older converted type. Structs are
 * flattened to columns with names such as {@code user.id}.
 */
final class SchemaReader {
    private static final int UUID_BYTES = 16;
    private static final int INTERVAL_BYTES = 12;

    private final List<SchemaElement> elements;
    private final WriterConventions writer;
    private final List<ParquetColumn> columns = new ArrayList<>();
    private final UniqueColumnNames names = new UniqueColumnNames();
    private int next = 1;
    private int leaf;

    private SchemaReader(FileMetaData metadata) {
        this.elements = metadata.getSchema();
        this.writer = WriterConventions.of(metadata);
    }

    /** The schema is a tree in depth-first order, starting with its root. */
    static List<ParquetColumn> read(FileMetaData metadata) {
        SchemaReader reader = new SchemaReader(metadata);
        while (reader.next < reader.elements.size()) {
            reader.add(List.of(), 0);
        }
        MalformedException.check(!reader.columns.isEmpty(), "it has no column");
        return reader.columns;
    }

    /** Consumes the next element and its descendants. */
    private void add(List<String> parents, int parentLevel) {
        SchemaElement element = peek();
        List<String> path =
                Stream.concat(parents.stream(), Stream.of(element.getName())).toList();
        int level = parentLevel + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1);
        String obstacle = obstacle(element, path.size());
        if (obstacle == null && element.getNum_children() > 0) {
            next++;
            for (int child = 0; child < element.getNum_children(); child++) {
                add(path, level);
            }
            return;
        }
        String name = names.add(String.join(".", path));
        columns.add(obstacle == null ? column(element, name, leaf, level) : ParquetColumn.unreadable(name, obstacle));
        for (long pending = 1; pending > 0; next++) {
            int children = Math.max(0, peek().getNum_children());
            leaf += children == 0 && peek().isSetType() ? 1 : 0;
            pending += children - 1;
        }
    }

    private SchemaElement peek() {
        MalformedException.check(next < elements.size(), "its schema is cut short");
        return elements.get(next);
    }

    private static @Nullable String obstacle(SchemaElement element, int depth) {
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        if (logical.isSetMAP()
                || element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE) {
            return "a map";
        }
        if (logical.isSetLIST()
                || element.getConverted_type() == ConvertedType.LIST
                || element.getRepetition_type() == FieldRepetitionType.REPEATED) {
            return "a list";
        }
        if (element.getNum_children() > 0) {
            return logical.isSet()
                    ? "a variant"
                    : depth > UniqueColumnNames.MAX_DEPTH
                            ? "nested over " + UniqueColumnNames.MAX_DEPTH + " deep"
                            : null;
        }
        return element.isSetType() ? null : "an empty structure";
    }

    private ParquetColumn column(SchemaElement element, String name, int leaf, int level) {
        PhysicalType physical = PhysicalType.of(element);
        int width = physical.widthIn(element);
        MalformedException.check(width > 0 || physical != PhysicalType.FIXED_LEN_BYTE_ARRAY, "a column has no width");
        LogicalType logical = logicalType(element);
        if (logical.isSetDECIMAL() && logical.getDECIMAL().getPrecision() > Type.MAX_PRECISION) {
            return ParquetColumn.unreadable(name, "a decimal of more than 38 digits");
        }
        SqlType meaning = logical.isSetDECIMAL()
                ? decimal(physical, logical.getDECIMAL())
                : switch (physical) {
                    case BOOLEAN -> new SqlType(Type.BOOLEAN);
                    case INT32, INT64 -> integer(physical, logical);
                    case INT96 -> new SqlType(writer.int96(), ValueConverter.INT96);
                    case FLOAT -> new SqlType(Type.FLOAT);
                    case DOUBLE -> new SqlType(Type.DOUBLE);
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(element, logical, width);
                };
        Field field = new Field(name, meaning.type(), level > 0);
        return new ParquetColumn(
                field,
                leaf,
                level,
                physical,
                width,
                meaning.conversion(),
                writer.calendarOf(physical, meaning.type()),
                null);
    }

    private static LogicalType logicalType(SchemaElement element) {
        if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
            return element.getLogicalType();
        }
        if (!element.isSetConverted_type()) {
            return new LogicalType();
        }
        TimeUnit millis = TimeUnit.MILLIS(new org.apache.parquet.format.MilliSeconds());
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        return switch (element.getConverted_type()) {
            case UTF8, ENUM, JSON -> LogicalType.STRING(new StringType());
            case DECIMAL -> LogicalType.DECIMAL(new DecimalType(element.getScale(), element.getPrecision()));
            case DATE -> LogicalType.DATE(new DateType());
            case TIME_MILLIS -> LogicalType.TIME(new TimeType(false, millis));
            case TIME_MICROS -> LogicalType.TIME(new TimeType(false, micros));
            // The format defines these two as instants.
            case TIMESTAMP_MILLIS -> LogicalType.TIMESTAMP(new TimestampType(true, millis));
            case TIMESTAMP_MICROS -> LogicalType.TIMESTAMP(new TimestampType(true, micros));
            case INT_8, INT_16, INT_32, INT_64, UINT_8, UINT_16, UINT_32, UINT_64 -> {
                String name = element.getConverted_type().name();
                byte bits = Byte.parseByte(name.substring(name.indexOf('_') + 1));
                yield LogicalType.INTEGER(new IntType(bits, name.startsWith("INT")));
            }
            default -> new LogicalType();
        };
    }

    private static SqlType decimal(PhysicalType physical, DecimalType decimal) {
        int precision = decimal.getPrecision();
        int scale = decimal.getScale();
        MalformedException.check(precision > 0 && scale >= 0 && scale <= precision, "a decimal type is impossible");
        return new SqlType(
                Type.decimal(precision, scale),
                switch (physical) {
                    case INT32, INT64 -> ValueConverter.NONE;
                    case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ValueConverter.BIG_ENDIAN;
                    default -> throw new MalformedException("a decimal is stored as " + physical);
                });
    }

    private static SqlType integer(PhysicalType physical, LogicalType logical) {
        if (logical.isSetDATE() && physical == PhysicalType.INT32) {
            return new SqlType(Type.DATE);
        }
        if (logical.isSetTIME()) {
            return inUnit(Type.TIME, logical.getTIME().getUnit());
        }
        if (logical.isSetTIMESTAMP()) {
            TimestampType timestamp = logical.getTIMESTAMP();
            return inUnit(timestamp.isIsAdjustedToUTC() ? Type.TIMESTAMP_TZ : Type.TIMESTAMP, timestamp.getUnit());
        }
        boolean signed = !logical.isSetINTEGER() || logical.getINTEGER().isIsSigned();
        if (physical == PhysicalType.INT64) {
            return signed ? new SqlType(Type.BIGINT) : new SqlType(Type.HUGEINT, ValueConverter.UNSIGNED_64);
        }
        // An unsigned type becomes the next wider signed one.
        return switch (logical.isSetINTEGER() ? logical.getINTEGER().getBitWidth() : Integer.SIZE) {
            case Byte.SIZE -> new SqlType(signed ? Type.TINYINT : Type.SMALLINT);
            case Short.SIZE -> new SqlType(signed ? Type.SMALLINT : Type.INTEGER);
            default -> signed ? new SqlType(Type.INTEGER) : new SqlType(Type.BIGINT, ValueConverter.UNSIGNED_32);
        };
    }

    private static SqlType inUnit(Type type, TimeUnit unit) {
        MalformedException.check(unit.isSet(), "a time has an unknown unit");
        return unit.isSetMILLIS()
                ? new SqlType(type, ValueConverter.MILLIS)
                : new SqlType(unit.isSetNANOS() ? type.withNanoseconds() : type);
    }

    private static SqlType bytes(SchemaElement element, LogicalType logical, int width) {
        if (logical.isSetSTRING() || logical.isSetENUM() || logical.isSetJSON()) {
            return new SqlType(Type.VARCHAR, ValueConverter.TEXT);
        }
        if (logical.isSetUUID() && width == UUID_BYTES) {
            return new SqlType(Type.UUID, ValueConverter.UUID_TEXT);
        }
        if (logical.isSetFLOAT16() && width == Short.BYTES) {
            return new SqlType(Type.FLOAT, ValueConverter.FLOAT16);
        }
        if (element.getConverted_type() == ConvertedType.INTERVAL && width == INTERVAL_BYTES) {
            return new SqlType(Type.INTERVAL, ValueConverter.INTERVAL);
        }
        return new SqlType(Type.BLOB);
    }

    private record SqlType(Type type, ValueConverter conversion) {
        SqlType(Type type) {
            this(type, ValueConverter.NONE);
        }
    }
}
