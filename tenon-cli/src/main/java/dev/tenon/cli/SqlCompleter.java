package dev.tenon.cli;

import dev.tenon.session.Session;
import dev.tenon.session.SqlTools;
import dev.tenon.session.TableInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Tab completion: offers the tables, columns, functions, settings and keywords that begin with the word at the cursor.
 */
final class SqlCompleter implements Completer {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    private final Session session;

    SqlCompleter(Session session) {
        this.session = session;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String typed = line.word();
        boolean afterDot = line.line().startsWith(".", line.cursor() - typed.length() - 1);
        Stream<String> words = afterDot ? catalogNames() : Stream.concat(catalogNames(), languageWords(typed));
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        words.filter(word -> word.regionMatches(true, 0, typed, 0, typed.length()))
                .filter(word -> PLAIN_NAME.matcher(word).matches() && seen.add(word))
                .forEach(word -> candidates.add(new Candidate(word, word, null, null, null, null, false)));
    }

    private Stream<String> catalogNames() {
        List<String> names = new ArrayList<>(session.schemas());
        for (TableInfo table : session.tables()) {
            names.add(table.name());
            table.columns().forEach(column -> names.add(column.name()));
        }
        return names.stream();
    }

    /** Keywords come in the case in which the word was begun. */
    private static Stream<String> languageWords(String typed) {
        boolean lowerCase = !typed.equals(typed.toUpperCase(Locale.ROOT));
        return Stream.of(
                        SqlTools.keywords().stream().map(word -> lowerCase ? word.toLowerCase(Locale.ROOT) : word),
                        SqlTools.functionNames().stream(),
                        SqlTools.settingNames().stream())
                .flatMap(Function.identity());
    }
}
