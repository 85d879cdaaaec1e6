#pragma once

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariant>

#include <functional>
#include <map>

namespace busbar::store {

/// A SQLite connection with prepared statements, whose failures are thrown as Error (Storage).
/// It belongs to the thread that made it.
class Database {
public:
    using Values = QVariantList;
    using Visit = std::function<void(const Values& row)>;

    /// `file` may be `:memory:`.
    explicit Database(const QString& file);
    ~Database();
    Q_DISABLE_COPY_MOVE(Database)

    void run(const QString& sql, const Values& values = {});
    void forEachRow(const QString& sql, const Values& values, const Visit& visit);

    /// The first column of the only row; invalid if there is none.
    QVariant valueOf(const QString& sql, const Values& values = {});

    // SQLite does not notice changed bytes in a row, so each table's last column is a checksum of the others.

    /// Runs an INSERT whose last parameter takes the checksum.
    void insertChecked(const QString& sql, Values values);

    /// Runs a `SELECT *`. Rows from before there were checksums pass unchecked.
    void forEachCheckedRow(const QString& sql, const Values& values, const Visit& visit);

    /// Commits if `work` returns, and rolls back if anything throws.
    void transaction(const std::function<void()>& work);

    [[noreturn]] void fail(const QString& cause) const;
    [[noreturn]] void failAsDamaged(const QString& cause) const;

private:
    [[noreturn]] void failWith(const QSqlError& error) const;
    QSqlQuery& prepared(const QString& sql);
    void close();

    QString m_file;
    QSqlDatabase m_connection;
    std::map<QString, QSqlQuery> m_statements;
};

} // namespace busbar::store
