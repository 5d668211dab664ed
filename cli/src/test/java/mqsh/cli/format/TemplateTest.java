package mqsh.cli.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.format.body.BodyCodec;
import mqsh.model.Message;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a":{"n":{{seq}}}}       | \\{"a":\\{"n":7}}
            {{{ seq }}}               | \\{7}
            {{uuid}}                  | [0-9a-f-]{36}
            {{now}}                   | 20\\d\\d-.*Z
            {{millis}} {{seconds}}    | \\d{13} \\d{10}
            {{int 3 3}} {{int -2 -1}} | 3 -[12]
            {{decimal 1 2}}           | [12]\\.\\d\\d
            {{pick a b}} {{hex 3}}    | [ab] [0-9a-f]{3}
            {{braces}}seq}}           | \\{\\{seq}}
            {{.json.id}} {{.json.no}} | \\{\\{seq}} null
            """)
    void placeholdersAreFilledOnce(String template, String pattern) {
        Delivery request = Delivery.of(Message.ofText("", "q", "{\"id\": \"{{seq}}\"}"), 1);

        assertThat(Template.compile(template, BodyCodec.declared()).render(7, request))
                .matches(pattern);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{{", "{{}}", "{{int 5 1}}", "{{int a b}}", "{{pick}}", "{{hex -1}}", "{{seq 1}}", "{{.[}}"})
    void aFaultyOneIsRefused(String template) {
        assertThatThrownBy(() -> Template.compile(template, BodyCodec.declared()))
                .isInstanceOf(Failure.class);
    }
}
