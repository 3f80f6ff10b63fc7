def words_of(line):
    if line == "poison":
        raise ValueError("a poisoned line")
    return line.split()
