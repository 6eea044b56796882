package io.rollcall.platform.files.numbers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoneyTextTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "12 | 12 | 12",
                "1,234.50 | 1234.50 |",
                "1.234,50 | | 1234.50",
                "1,234 | 1234 | 1.234",
                "1.234 | 1.234 | 1234",
                "0.123 | 0.123 |",
                "1234,567 | | 1234.567",
                "1,234,567 | 1234567 |",
                "12,34,567.5 | 1234567.5 |",
                "1 234,50 | | 1234.50",
                "1\u202f234\u00a0€ | 1234 | 1234",
                "1'234.50 | 1234.50 |",
                "$12.00 | 12.00 |",
                "US$ .50 | 0.50 |",
                "Rs.50 | 50 | 50",
                "12,00 € | | 12.00",
                "(12.00) | -12.00 |",
                "$(1,200.00) | -1200.00 |",
                "-$3 | -3 | -3",
                "\u22123,5 kr | | -3.5",
                "12.50- | -12.50 |",
                "+7 EUR | 7 | 7",
                "1.5E3 | 1500 |",
                "1e-05 | 0.00001 | 0.00001"
            })
    void readsWhatFitsEachMark(String text, String withPoint, String withComma) {
        assertEquals(withPoint, read(text, DecimalMark.POINT));
        assertEquals(withComma, read(text, DecimalMark.COMMA));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "abc",
                "$",
                "12k",
                "5%",
                "1.2.3",
                "1,23,4",
                "12 34",
                "--5",
                "(-5)",
                "(5",
                "1-2",
                "2026-03-04",
                "12:30",
                "1e",
                "1e9999",
                "1e2e3",
                "50¢",
                "0x1F",
                "3 x 4",
                "$5 €",
                "12 Mio",
                "5K€",
                "1,,234",
                "1..5"
            })
    void refusesWhatIsNoSum(String text) {
        assertNull(read(text, DecimalMark.POINT));
        assertNull(read(text, DecimalMark.COMMA));
    }

    private static String read(String text, DecimalMark mark) {
        var money = MoneyText.parse(text);
        var value = money == null ? null : money.value(mark);
        return value == null ? null : value.toPlainString();
    }
}
