package dev.tenon.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class JdbcUrlTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "123/x",
                "123?x",
                "123,x",
                "123;x",
                "123;a=b",
                "123?a=b",
                "1/x/y?a=b",
                "123",
                "p@ss",
                "p@ss/x",
                "a:b",
                "a/b/c",
                "a?b",
                "a&b=c",
                "it's",
                "a\"b",
                "a+b",
                "a b",
                "@",
                "a#b",
                "[a]",
                "(a)",
                "x;password=y",
                "$1\\",
                "1/x@y/z"
            })
    void aPasswordBeforeTheHostMayHaveAnyCharacter(String password) {
        for (String address : new String[] {"db", "db:5432/shop", "[::1]:5432/shop?a=b", "a:1,b:2/shop?user=me@home"}) {
            JdbcUrl url = parse("jdbc:postgresql://me:" + password + "@" + address);

            assertThat(url.text()).isEqualTo("jdbc:postgresql://" + address);
            assertThat(url.credentials()).isEqualTo(Map.of("user", "me", "password", password));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://me:a%2Fb@db/shop                                        | jdbc:mysql://db/shop                          | a/b
            jdbc:mysql://me@db:3306/shop?password=a                              | jdbc:mysql://db:3306/shop                     | a
            jdbc:postgresql://db:5432/shop?password=a@b/c&ssl=true               | jdbc:postgresql://db:5432/shop?ssl=true       | a@b/c
            jdbc:postgresql://db/shop?user=me&password=a&b                       | jdbc:postgresql://db/shop?user=me             | a&b
            jdbc:postgresql://db/shop?sslpassword=a;b                            | jdbc:postgresql://db/shop                     | a;b
            jdbc:postgresql://db/shop;password=a                                 | jdbc:postgresql://db/shop                     | a
            jdbc:mariadb://db/shop?keyStorePassword=a%b&x=1                      | jdbc:mariadb://db/shop?x=1                    | a%b
            jdbc:mysql://db/shop?xdevapi.ssl-keystore-password=a                 | jdbc:mysql://db/shop                          | a
            jdbc:mysql://address=(host=db)(password=a@b)(port=1)/shop            | jdbc:mysql://address=(host=db)(port=1)/shop   | a@b
            jdbc:mysql://address=(host=db)(password=a:(b)c)/shop?x=1             | jdbc:mysql://address=(host=db)/shop?x=1       | a:(b)c
            jdbc:mysql://(host=db,password=a,port=1)/shop                        | jdbc:mysql://(host=db,port=1)/shop            | a
            jdbc:mysql://(password=a,host=db),(host=db2,password=a)/shop         | jdbc:mysql://(host=db),(host=db2)/shop        | a
            jdbc:h2:tcp://db:9092/shop;PASSWORD=a@b;USER=me                      | jdbc:h2:tcp://db:9092/shop;USER=me            | a@b
            jdbc:h2:mem:shop;PASSWORD=a;b                                        | jdbc:h2:mem:shop                              | a;b
            jdbc:h2:mem:shop; password =a\\;b=c;USER=me                          | jdbc:h2:mem:shop;USER=me                      | a;b=c
            """)
    void takesOutEachSpellingOfAPassword(String given, String rest, String password) {
        assertThat(parse(given).text()).isEqualTo(rest);
        assertThat(parse(given).credentials().values()).contains(password);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://db:5432/shop?user=me@home",
                "jdbc:mysql://db:3306?user=me@home",
                "jdbc:mysql://address=(host=db)(user=me@home)/shop",
                "jdbc:mariadb:sequential://a:1,b:2/shop"
            })
    void leavesAUrlWithoutAPasswordAlone(String given) {
        assertThat(parse(given).text()).isEqualTo(given);
        assertThat(parse(given).mayHoldLogin()).isFalse();
    }

    @Test
    void doubtsAnAtSignThatMayEndAPassword() {
        assertThat(parse("jdbc:postgresql://me:123/x?a=b@db/shop").mayHoldLogin())
                .isTrue();
        assertThatThrownBy(() -> parse("jdbc:postgresql:me:sesame@db"))
                .hasMessageContaining("follows no //user:password");
    }

    private static JdbcUrl parse(String url) {
        return new JdbcUrl(url, RemoteDialect.of(url));
    }
}
