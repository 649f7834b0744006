package dev.tenon.format.parquet;

import dev.tenon.error.ErrorCode;
import dev.tenon.error.TenonException;
import dev.tenon.format.common.ByteSink;
import dev.tenon.type.Field;
import dev.tenon.type.Int128;
import dev.tenon.type.Interval;
import dev.tenon.type.Type;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.Bytes;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Rows;
import dev.tenon.vector.Scratch;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;

/** Maps each SQL type to its Parquet schema element, and encodes its values as PLAIN. */
final class PlainEncoder {
    private static final int MAX_INT32_PRECISION = 9;
    private static final int WIDE_BYTES = 16;
    private static final int INTERVAL_BYTES = 12;
    private static final long MAX_UNSIGNED_INT = 0xFFFF_FFFFL;

    /** A 128-bit integer whose high word is nearer to zero than this has at most 38 digits. */
    private static final long SAFE_HIGH_WORD = Int128.highWord(BigInteger.TEN.pow(Type.MAX_PRECISION));

    private final Field field;
    private final PhysicalType physical;
    private final int width;

    PlainEncoder(Field field) {
        SchemaElement element = schemaOf(field);
        this.field = field;
        this.physical = PhysicalType.of(element);
        this.width = physical == PhysicalType.BOOLEAN ? 1 : physical.widthIn(element);
    }

    /** Both the logical type and the older converted type are given, for the sake of older readers. */
    static SchemaElement schemaOf(Field field) {
        SchemaElement element = new SchemaElement(field.name()).setRepetition_type(FieldRepetitionType.OPTIONAL);
        Type type = field.type();
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        TimeUnit nanos = TimeUnit.NANOS(new NanoSeconds());
        return switch (type.kind()) {
            case BOOLEAN -> element.setType(PhysicalType.BOOLEAN.toThrift());
            case NULL, INTEGER -> element.setType(PhysicalType.INT32.toThrift());
            case BIGINT -> element.setType(PhysicalType.INT64.toThrift());
            case FLOAT -> element.setType(PhysicalType.FLOAT.toThrift());
            case DOUBLE -> element.setType(PhysicalType.DOUBLE.toThrift());
            case BLOB -> element.setType(PhysicalType.BYTE_ARRAY.toThrift());
            case TINYINT ->
                typed(
                        element,
                        PhysicalType.INT32,
                        ConvertedType.INT_8,
                        LogicalType.INTEGER(new IntType((byte) 8, true)));
            case SMALLINT ->
                typed(
                        element,
                        PhysicalType.INT32,
                        ConvertedType.INT_16,
                        LogicalType.INTEGER(new IntType((byte) 16, true)));
            case HUGEINT -> decimal(element, Type.MAX_PRECISION, 0);
            case DECIMAL -> decimal(element, type.precision(), type.scale());
            case VARCHAR ->
                typed(element, PhysicalType.BYTE_ARRAY, ConvertedType.UTF8, LogicalType.STRING(new StringType()));
            case DATE -> typed(element, PhysicalType.INT32, ConvertedType.DATE, LogicalType.DATE(new DateType()));
            case TIME ->
                typed(
                        element,
                        PhysicalType.INT64,
                        ConvertedType.TIME_MICROS,
                        LogicalType.TIME(new TimeType(false, micros)));
            case TIMESTAMP, TIMESTAMP_TZ -> {
                TimestampType timestamp = new TimestampType(type.kind() == TypeKind.TIMESTAMP_TZ, micros);
                yield typed(
                        element, PhysicalType.INT64, ConvertedType.TIMESTAMP_MICROS, LogicalType.TIMESTAMP(timestamp));
            }
            case TIME_NS ->
                element.setType(PhysicalType.INT64.toThrift())
                        .setLogicalType(LogicalType.TIME(new TimeType(false, nanos)));
            case TIMESTAMP_NS, TIMESTAMP_NS_TZ ->
                element.setType(PhysicalType.INT64.toThrift())
                        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(type.hasTimeZone(), nanos)));
            case UUID ->
                element.setType(PhysicalType.FIXED_LEN_BYTE_ARRAY.toThrift())
                        .setType_length(WIDE_BYTES)
                        .setLogicalType(LogicalType.UUID(new UUIDType()));
            case JSON -> typed(element, PhysicalType.BYTE_ARRAY, ConvertedType.JSON, LogicalType.JSON(new JsonType()));
            case DECFLOAT, LIST, STRUCT, MAP -> throw new IllegalArgumentException("No leaf is a " + type);
            case INTERVAL ->
                element.setType(PhysicalType.FIXED_LEN_BYTE_ARRAY.toThrift())
                        .setType_length(INTERVAL_BYTES)
                        .setConverted_type(ConvertedType.INTERVAL);
        };
    }

    PhysicalType physical() {
        return physical;
    }

    /** The bytes of each value, or 0 for strings. */
    int width() {
        return width;
    }

    /** The values in the form that {@link #encode} takes: timestamps of nanoseconds in one word each. */
    Vector narrowed(Vector values) {
        Vector narrow = physical == PhysicalType.INT64 && values instanceof WideVector wide ? wide.narrowed() : values;
        if (physical == PhysicalType.INT64 && narrow instanceof WideVector) {
            throw new TenonException(
                    ErrorCode.OUT_OF_RANGE,
                    "Column \"%s\" holds a timestamp outside the years 1678 to 2261, which Parquet cannot store with nanoseconds; cast it to %s"
                            .formatted(field.name(), field.type().withoutNanoseconds()));
        }
        return narrow;
    }

    /** Appends some of the values, of which none is NULL nor in a dictionary. A boolean takes a whole byte. */
    void encode(Vector values, int from, int to, ByteSink target) {
        if (values instanceof BytesVector uuids && physical == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
            for (int row = from; row < to; row++) {
                UUID uuid = UUID.fromString(uuids.string(row));
                encodeBigEndian(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits(), target);
            }
        } else if (values instanceof BytesVector strings) {
            for (int row = from; row < to; row++) {
                target.writeLittleEndian(strings.length(row), Integer.BYTES);
                target.write(strings.data(), strings.starts()[row], strings.length(row));
            }
        } else if (physical == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
            WideVector wide = WideVector.of(
                    values.gather(Rows.range(from, to - from, Scratch.HEAP), to - from, Scratch.HEAP), Scratch.HEAP);
            for (int row = 0; row < to - from; row++) {
                if (width == INTERVAL_BYTES) {
                    encodeInterval(wide.high()[row], wide.low()[row], target);
                } else {
                    encodeDecimal(wide.high()[row], wide.low()[row], target);
                }
            }
        } else if (values instanceof DoubleVector doubles) {
            for (int row = from; row < to; row++) {
                double value = doubles.values()[row];
                target.writeLittleEndian(
                        width == Float.BYTES ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value),
                        width);
            }
        } else {
            encodeLongs(((LongVector) values).values(), from, to, target);
        }
    }

    /** Each value overwrites the upper bytes of the one before, if those are narrower than a word. */
    private void encodeLongs(long[] values, int from, int to, ByteSink target) {
        byte[] bytes = target.makeRoom((long) (to - from) * width + Long.BYTES);
        int position = target.size();
        for (int row = from; row < to; row++) {
            Bytes.putLong(bytes, position, values[row]);
            position += width;
        }
        target.resize(position);
    }

    private void encodeDecimal(long high, long low, ByteSink target) {
        if ((high >= SAFE_HIGH_WORD || high < -SAFE_HIGH_WORD)
                && new BigDecimal(Int128.toBigInteger(high, low)).precision() > Type.MAX_PRECISION) {
            throw unstorable("a number of more than 38 digits");
        }
        encodeBigEndian(high, low, target);
    }

    private static void encodeBigEndian(long high, long low, ByteSink target) {
        target.writeLittleEndian(Long.reverseBytes(high), Long.BYTES);
        target.writeLittleEndian(Long.reverseBytes(low), Long.BYTES);
    }

    private void encodeInterval(long high, long micros, ByteSink target) {
        long millis = micros / ValueConverter.MICROS_PER_MILLI;
        if (Interval.monthsOf(high) < 0 || Interval.daysOf(high) < 0 || micros < 0) {
            throw unstorable("a negative interval");
        }
        if (micros % ValueConverter.MICROS_PER_MILLI != 0 || millis > MAX_UNSIGNED_INT) {
            throw unstorable("an interval that is finer than a millisecond or has over 1,193 hours");
        }
        target.writeLittleEndian(Interval.monthsOf(high), Integer.BYTES);
        target.writeLittleEndian(Interval.daysOf(high), Integer.BYTES);
        target.writeLittleEndian(millis, Integer.BYTES);
    }

    private TenonException unstorable(String value) {
        return new TenonException(
                ErrorCode.OUT_OF_RANGE,
                "Column \"%s\" holds %s, which Parquet cannot store; cast it to VARCHAR"
                        .formatted(field.name(), value));
    }

    private static SchemaElement decimal(SchemaElement element, int precision, int scale) {
        PhysicalType physical = precision <= MAX_INT32_PRECISION ? PhysicalType.INT32 : PhysicalType.INT64;
        if (precision > Type.MAX_LONG_PRECISION) {
            physical = PhysicalType.FIXED_LEN_BYTE_ARRAY;
            element.setType_length(WIDE_BYTES);
        }
        return typed(element, physical, ConvertedType.DECIMAL, LogicalType.DECIMAL(new DecimalType(scale, precision)))
                .setPrecision(precision)
                .setScale(scale);
    }

    private static SchemaElement typed(
            SchemaElement element, PhysicalType physical, ConvertedType old, LogicalType logical) {
        return element.setType(physical.toThrift()).setConverted_type(old).setLogicalType(logical);
    }
}
