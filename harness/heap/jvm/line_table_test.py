import subprocess
from pathlib import Path


def test_the_table_compiles_for_java_8_and_agrees_with_a_naive_counter(needs, tmp_path):
    needs("javac")
    subprocess.run(["javac", "--release", "8", "-Xlint:all,-options", "-Werror", "-d", tmp_path,
                    *Path(__file__).parents[3].glob("layouts/java/*.java")], check=True)
    subprocess.run(["java", "-cp", tmp_path, "LineTableTest"], check=True)
