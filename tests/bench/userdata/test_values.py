import pytest

from bench.data.units import from_stored, require_unit, shown_unit
from bench.errors import InputError
from bench.userdata.measurements import read_measurement

MOLAR_MASS = 200.0
LAURIC_ACID = "CCCCCCCCCCCC(O)=O"  # 200.3 g/mol


@pytest.mark.parametrize(
    ("units", "written", "stored"),
    [
        (["°C", "C", "℃", "ºC", "deg C", "celsius"], "25", 298.15),
        (["K", "kelvin"], "300", 300),
        (["°F"], "212", 373.15),
        (["mol/L", "M", "mol/l"], "0.01", -2),
        (["mM", "mmol/L"], "10", -2),
        (
            ["µM", "μM", "uM", "µmol/L", "nmol/mL", "umol.L-1", "micromolar", "µmol dm^-3"],
            "100",
            -4,
        ),
        (["nM"], "1e3", -6),
        (["g/100 mL", "g/dL"], "2", -1),
        (["mg/mL", "g/L"], "2", -2),
        (["µg/mL", "ug/ml", "mg/L", "ug.mL-1", "µg·mL⁻¹", "mg L-1", "mcg/ml", "UG/ML"], "2", -5),
        (["log10", "log", "logS", "log mol/L", "log10(mol/L)", "log M"], "-3.5", -3.5),
        (["log µM"], "2", -4),
        (["-log M"], "3", -3),
        (["log(µg/mL)"], "2.30103", -3),
    ],
)
def test_units_convert(units, written, stored):
    for unit in map(require_unit, units):
        assert read_measurement(written, unit, MOLAR_MASS) == (pytest.approx(stored), "", "=")
        shown = shown_unit(unit.stored, unit.name)
        back = from_stored([[stored] * 2], shown, [LAURIC_ACID])
        assert back == pytest.approx(float(written), rel=2e-3)


@pytest.mark.parametrize("unit", ["m", "mg", "mol/kg", "MM", "kcal/mol", "logP"])
def test_an_unknown_unit_is_not_guessed(unit):
    with pytest.raises(InputError, match="--keep-unit"):
        require_unit(unit)


@pytest.mark.parametrize(
    ("text", "celsius", "form"),
    [
        ("121-123", 122, "range"),
        ("-5 - -3", -4, "range"),
        ("121 to 123 °C", 122, "range"),
        ("1e-1", 0.1, ""),
        ("80°C", 80, ""),
        ("ca. 80", 80, "approximate"),
        ("80 ± 2", 80, "approximate"),
        (">300", 300, "bound"),
        ("≤ -20", -20, "bound"),
        ("210 (dec)", 210, "decomposition"),
        ("209-211 °C dec.", 210, "decomposition"),
    ],
)
def test_qualified_values_follow_the_rule(text, celsius, form):
    found = read_measurement(text, require_unit("°C"), MOLAR_MASS)
    assert found[:2] == (pytest.approx(celsius + 273.15), form)


@pytest.mark.parametrize(
    ("text", "unit", "reason"),
    [
        ("121-3", "C", "ends below"),
        ("2024-10-12 00:00:00", "C", "not a number"),
        ("120 130", "C", "not a number"),
        ("350 K", "C", "has a unit"),
        ("-300", "C", "absolute zero"),
        ("0", "mM", "not above zero"),
        ("1e300", "K", "too large"),
    ],
)
def test_other_values_are_refused_with_a_reason(text, unit, reason):
    with pytest.raises(ValueError, match=reason):
        read_measurement(text, require_unit(unit), MOLAR_MASS)


@pytest.mark.parametrize(
    ("text", "unit", "relation"),
    [
        (">= 5", "uM", ">"),
        ("Greater than or equal to 5", "uM", ">"),
        ("&lt;5", "uM", "<"),
        ("below 5", "C", "<"),
        (">300 (dec)", "C", ">"),
        (">5", "-log M", "<"),
    ],
)
def test_a_bound_keeps_its_direction(text, unit, relation):
    assert read_measurement(text, require_unit(unit), MOLAR_MASS).relation == relation


def test_a_value_is_not_shown_in_a_unit_of_another_kind():
    with pytest.raises(InputError, match="K cannot be shown in µM"):
        shown_unit("K", "uM")
