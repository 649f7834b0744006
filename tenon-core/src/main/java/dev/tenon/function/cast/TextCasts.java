package dev.tenon.function.cast;

import dev.tenon.function.arithmetic.FloatingArithmetic;
import dev.tenon.function.datetime.IntervalText;
import dev.tenon.function.datetime.Nanoseconds;
import dev.tenon.function.datetime.TemporalParser;
import dev.tenon.function.text.NumberParser;
import dev.tenon.function.text.TextBuilder;
import dev.tenon.function.text.Utf8;
import dev.tenon.type.Interval;
import dev.tenon.type.TypeKind;
import dev.tenon.vector.BytesVector;
import dev.tenon.vector.DoubleVector;
import dev.tenon.vector.LongVector;
import dev.tenon.vector.Vector;
import dev.tenon.vector.WideVector;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;

/** Casts from VARCHAR to every other type. */
final class TextCasts {
    private static final List<String> FALSE_WORDS = List.of("false", "f", "no", "n", "0");
    private static final List<String> TRUE_WORDS = List.of("true", "t", "yes", "y", "1");

    /** The length of the escape {@code \xHH}. */
    private static final int ESCAPE_LENGTH = 4;

    private TextCasts() {}

    static Vector parse(CastContext cast, ZoneId zone) {
        BytesVector text = BytesVector.of(cast.input(), cast.scratch());
        return switch (cast.to().kind()) {
            case BOOLEAN -> toBooleans(text, cast);
            case FLOAT, DOUBLE -> toFloating(text, cast);
            case DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> toTemporal(text, cast, zone);
            case TIME_NS, TIMESTAMP_NS, TIMESTAMP_NS_TZ -> toNanoseconds(text, cast, zone);
            case UUID -> Uuids.parse(text, cast);
            case INTERVAL -> toIntervals(text, cast);
            case BLOB -> toBlobs(text, cast);
            case TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT, DECIMAL -> toExact(text, cast);
            case NULL, VARCHAR, DECFLOAT, JSON, LIST, STRUCT, MAP ->
                throw cast.to().unexpectedIn("a cast from text");
        };
    }

    private static Vector toExact(BytesVector text, CastContext cast) {
        ExactVectorBuilder results = new ExactVectorBuilder(cast);
        int scale = cast.to().scale();
        for (int row = 0; row < text.size(); row++) {
            long value = NumberParser.plain(text.data(), text.starts()[row], text.ends()[row], scale);
            if (value != NumberParser.NOT_PLAIN) {
                results.set(row, value);
            } else if (!text.isNull(row)) {
                results.set(row, NumberParser.exact(text.string(row), cast.to()));
            }
        }
        return results.build();
    }

    private static Vector toFloating(BytesVector text, CastContext cast) {
        double[] results = cast.scratch().doubles(text.size());
        for (int row = 0; row < text.size(); row++) {
            results[row] = NumberParser.plainDouble(text.data(), text.starts()[row], text.ends()[row]);
            if (Double.isNaN(results[row]) && !text.isNull(row)) {
                Double value = NumberParser.floating(text.string(row));
                if (value == null) {
                    cast.reject(row);
                } else {
                    results[row] = value;
                }
            }
        }
        return new DoubleVector(text.size(), FloatingArithmetic.roundTo(cast.to(), results, text.size()), cast.nulls());
    }

    private static Vector toTemporal(BytesVector text, CastContext cast, ZoneId zone) {
        TemporalParser parser = new TemporalParser(text.data(), zone);
        TypeKind kind = cast.to().kind();
        long[] results = cast.scratch().longs(text.size());
        for (int row = 0; row < text.size(); row++) {
            results[row] = parser.parse(kind, text.starts()[row], text.ends()[row]);
            if (results[row] == TemporalParser.INVALID) {
                cast.reject(row);
            }
        }
        return new LongVector(text.size(), results, cast.nulls());
    }

    private static Vector toNanoseconds(BytesVector text, CastContext cast, ZoneId zone) {
        TemporalParser parser = new TemporalParser(text.data(), zone);
        TypeKind kind = cast.to().withoutNanoseconds().kind();
        long[] micros = cast.scratch().longs(text.size());
        long[] rest = cast.scratch().longs(text.size());
        for (int row = 0; row < text.size(); row++) {
            micros[row] = parser.parse(kind, text.starts()[row], text.ends()[row]);
            rest[row] = parser.nanos();
            if (micros[row] == TemporalParser.INVALID || rest[row] == TemporalParser.INVALID) {
                cast.reject(row);
            }
        }
        return Nanoseconds.of(new LongVector(text.size(), micros, cast.nulls()), rest, cast.scratch());
    }

    private static Vector toBooleans(BytesVector text, CastContext cast) {
        long[] results = cast.scratch().longs(text.size());
        for (int row = 0; row < text.size(); row++) {
            int start = Utf8.skipSpace(text.data(), text.starts()[row], text.ends()[row]);
            int end = Utf8.skipSpaceBack(text.data(), start, text.ends()[row]);
            results[row] = isAmong(TRUE_WORDS, text.data(), start, end) ? 1 : 0;
            if (results[row] == 0 && !isAmong(FALSE_WORDS, text.data(), start, end)) {
                cast.reject(row);
            }
        }
        return new LongVector(text.size(), results, cast.nulls());
    }

    private static boolean isAmong(List<String> words, byte[] data, int start, int end) {
        for (int index = 0; index < words.size(); index++) {
            String word = words.get(index);
            boolean equal = word.length() == end - start;
            for (int i = 0; equal && i < word.length(); i++) {
                equal = Character.toLowerCase(data[start + i] & 0xFF) == word.charAt(i);
            }
            if (equal) {
                return true;
            }
        }
        return false;
    }

    private static Vector toIntervals(BytesVector text, CastContext cast) {
        long[] high = cast.scratch().longs(text.size());
        long[] low = cast.scratch().longs(text.size());
        for (int row = 0; row < text.size(); row++) {
            Interval interval = text.isNull(row) ? null : IntervalText.parse(text.string(row));
            if (interval == null) {
                cast.reject(row);
            } else {
                high[row] = Interval.highWord(interval.months(), interval.days());
                low[row] = interval.micros();
            }
        }
        return new WideVector(text.size(), high, low, cast.nulls());
    }

    private static Vector toBlobs(BytesVector text, CastContext cast) {
        TextBuilder blobs = new TextBuilder(text.size(), cast.scratch());
        for (int row = 0; row < text.size(); row++) {
            if (!unescape(text.data(), text.starts()[row], text.ends()[row], blobs)) {
                cast.reject(row);
            }
            blobs.endRow();
        }
        return blobs.build(cast.nulls());
    }

    private static boolean unescape(byte[] data, int start, int end, TextBuilder blob) {
        int at = start;
        while (at < end && data[at] >= 0) {
            if (data[at] != '\\') {
                blob.appendByte(data[at++]);
            } else if (end - at >= ESCAPE_LENGTH
                    && data[at + 1] == 'x'
                    && HexFormat.isHexDigit(data[at + 2])
                    && HexFormat.isHexDigit(data[at + 3])) {
                blob.appendByte(HexFormat.fromHexDigit(data[at + 2]) * 16 + HexFormat.fromHexDigit(data[at + 3]));
                at += ESCAPE_LENGTH;
            } else {
                return false;
            }
        }
        return at == end;
    }
}
