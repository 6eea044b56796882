package io.rollcall.feature.imports;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.feature.imports.rows.UserCell;
import io.rollcall.platform.errors.BadInput;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserCellTest {
    @ParameterizedTest
    @ValueSource(strings = {"17850", "17850.0", "17850,00", "17850.000", "1.7850E+04", "1.785E4", "=\"17850\""})
    void aNumberIsRestored(String cell) {
        assertEquals("17850", UserCell.id("user", cell));
    }

    @ParameterizedTest
    @ValueSource(strings = {"00042", "12e45", "192.168.100.200", "123456789.1706735100", "a.b@example.org", "Nan"})
    void otherTextIsLeftAlone(String cell) {
        assertEquals(cell, UserCell.id("user", cell));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1.03293E+19", "1,03293E+11", "1E+11", "1.0329312345678901E19", "17,850", "17.000", "#REF!"})
    void damageIsRefused(String cell) {
        assertTrue(assertThrows(BadInput.class, () -> UserCell.id("user", cell))
                .detail()
                .contains("spreadsheet"));
    }
}
