package dev.tenon.cli;

import dev.tenon.session.SqlTools;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.Parser.ParseContext;

/** Tells JLine whether Enter ends the input, and which word Tab completes. */
final class ShellParser implements Parser {
    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE
                && ShellInput.of(line) == ShellInput.SQL
                && !SqlTools.isComplete(line)) {
            throw new EOFError(-1, -1, "The statement has no semicolon yet");
        }
        int start = Math.min(cursor, line.length());
        int end = start;
        while (start > 0 && Character.isJavaIdentifierPart(line.charAt(start - 1))) {
            start--;
        }
        return new WordAtCursor(line, cursor, line.substring(start, end));
    }

    /** A backslash is an ordinary character in SQL. */
    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    private record WordAtCursor(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}
