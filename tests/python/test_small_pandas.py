"""The stand-in for pandas gives pandas' numbers."""

import json

import numpy as np
import pytest

TABLE = b"km,price,age\n240000,3650,9.5\n139800,3800,\n150500,4400,4\n"
START = "import json, numpy as np, pandas as pd\ndf = pd.read_csv('data.csv')\n"
# As pandas 3.1.2 evaluates them.
CASES = {
    'df["km"].values': [240000, 139800, 150500],
    "df.price.to_numpy(dtype=float)": [3650.0, 3800.0, 4400.0],
    "df.shape + (len(df), df.km.size)": [3, 3, 3, 3],
    "list(df.columns).index('age')": 2,
    "df[['km', 'price']] @ np.array([1, 2])": [247300, 147400, 159300],
    "df.iloc[:, :-1].values": [[240000, 3650], [139800, 3800], [150500, 4400]],
    "df.iloc[1:, 1]": [3800, 4400],
    'df.iloc[2]["price"] + df.iloc[0, 0]': 244400.0,
    'df[["km"]].to_numpy()': [[240000], [139800], [150500]],
    "[df.km.std(), np.std(df.km), df.km.std(ddof=0), df.price.var()]": [55022.389, 44925.593, 44925.593, 157500.0],
    "[df.age.mean(), np.mean(df.age), df.age.max(), np.sum(df.age), min(df.km), np.max(df.km)]": [
        6.75,
        6.75,
        9.5,
        13.5,
        139800.0,
        240000.0,
    ],
    "(df.km - df.km.mean()) / df.km.std()": [1.1492291, -0.67184772, -0.47738143],
    '((df - df.min()) / (df.max() - df.min()))["price"]': [0.0, 0.2, 1.0],
    "((df - df.mean()) / df.std()).km": [1.1492291, -0.67184772, -0.47738143],
    "(df.km ** 2).sum()": 99794290000,
    "[np.dot(df.km, df.price), df.km @ df.price]": [2069440000, 2069440000],
    "np.c_[np.ones(3), df.km] @ [1, 2] - df.price": [476351.0, 275801.0, 296601.0],
    "np.ones((2, 3)) @ df.price": [11850.0, 11850.0],
    "[df.dropna().km[2], df.dropna().km.iloc[1]]": [150500, 150500],
    "df[df.km < 200000].price[1]": 3800,
    'df.drop(columns="age").head(2).values': [[240000, 3650], [139800, 3800]],
    'df.drop(["km", "age"], axis=1).astype(float).values': [[3650.0], [3800.0], [4400.0]],
    '[km + price for km, price in zip(df["km"], df["price"])]': [243650, 143600, 154900],
    "df.km[np.array([2, 0])]": [150500, 240000],
    'pd.read_csv("data.csv", header=0, names=["x", "y", "z"]).x': [240000, 139800, 150500],
    'pd.read_csv("data.csv", header=None)[0].size': 4,
    'pd.read_csv("data.csv", sep=";").shape': [3, 1],
}


@pytest.mark.parametrize(("expression", "expected"), CASES.items())
def test_an_expression_has_the_value_that_pandas_gives(run_script, expression, expected):
    report = run_script(f"{START}print(json.dumps(np.asarray({expression}).tolist()))", TABLE)
    assert (report["error"], report["stand_ins"]) == (None, ["pandas"])
    assert np.array(json.loads(report["output"])) == pytest.approx(np.array(expected), rel=1e-7)


def test_columns_can_be_added_renamed_and_changed(run_script):
    source = "df['one'] = 1\ndf['km'] /= 1000\ndf.columns = list('abcd')\nprint(df.a[0], df.d.sum())"
    assert run_script(START + source, TABLE)["output"] == "240.0 3\n"


def test_a_french_file_is_read_with_its_options(run_script):
    source = "import pandas as pd\nprint(pd.read_csv('data.csv', sep=';', decimal=',')['é'].tolist())"
    assert run_script(source, "\ufeffé;y\r\n1,5;2\r\n".encode())["output"] == "[1.5]\n"


@pytest.mark.parametrize("expression", ["df.km[1:] - df.km[:-1]", "df.mean(axis=1)", "df.loc[0]", "pd.concat([df])"])
def test_what_it_cannot_do_is_refused_and_not_guessed(run_script, expression):
    assert run_script(START + expression, TABLE)["error"]["advice"] == "small_pandas"
