"""Reflects a table with SQLAlchemy over PyMySQL, as Superset does, and writes to it."""
import sys
import warnings

import sqlalchemy as sa

warnings.simplefilter("error")
engine = sa.create_engine(f"mysql+pymysql://ann:pw@127.0.0.1:{sys.argv[1]}/outside")
inspector = sa.inspect(engine)
print(inspector.get_schema_names(), inspector.get_table_names(), inspector.has_table("missing"))
print([(c["name"], str(c["type"]), c["nullable"]) for c in inspector.get_columns("t")])
table = sa.Table("t", sa.MetaData(), autoload_with=engine)
with engine.begin() as connection:
    connection.execute(table.insert(), [{"k": 2, "name": "b"}, {"k": 3, "name": "c"}])
with engine.connect() as connection:
    print(connection.execute(sa.select(table).where(table.c.k < 3).order_by(table.c.k)).all())
