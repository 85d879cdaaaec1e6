#include "store/database.h"

#include "model/checksum.h"
#include "model/error.h"

#include <QDir>
#include <QScopeGuard>
#include <QSqlError>
#include <QSqlRecord>
#include <QUuid>

namespace busbar::store {
namespace {

qint64 checksumOf(const Database::Values& values, qsizetype count)
{
    quint64 sum = 0;
    for (qsizetype index = 0; index < count; ++index) {
        const QByteArray bytes = values[index].toByteArray(); // A number gives its digits.
        sum = checksum(bytes, sum + static_cast<quint64>(bytes.size()));
    }
    return static_cast<qint64>(sum);
}

} // namespace

Database::Database(const QString& file)
    : m_file(file), m_connection(QSqlDatabase::addDatabase("QSQLITE", QUuid::createUuid().toString()))
{
    m_connection.setDatabaseName(file);
    if (!m_connection.open()) {
        const QString cause = m_connection.lastError().text();
        close();
        fail(cause);
    }
}

Database::~Database()
{
    close();
}

void Database::run(const QString& sql, const Values& values)
{
    forEachRow(sql, values, [](const Values&) {});
}

void Database::forEachRow(const QString& sql, const Values& values, const Visit& visit)
{
    QSqlQuery& query = prepared(sql);
    const auto release = qScopeGuard([&] {
        query.finish();
        for (int index = 0; index < std::ssize(values); ++index) {
            query.bindValue(index, {}); // A bound payload would stay in memory until the next run.
        }
    });
    for (int index = 0; const QVariant& value : values) {
        query.bindValue(index++, value);
    }
    query.exec();
    const int columns = query.record().count();
    while (query.isActive() && query.isSelect() && query.next()) {
        Values row(columns);
        for (int index = 0; index < columns; ++index) {
            row[index] = query.value(index);
        }
        visit(row);
    }
    if (const QSqlError error = query.lastError(); error.isValid()) {
        failWith(error);
    }
}

QVariant Database::valueOf(const QString& sql, const Values& values)
{
    QVariant value;
    forEachRow(sql, values, [&](const Values& row) { value = row.first(); });
    return value;
}

void Database::insertChecked(const QString& sql, Values values)
{
    values.append(checksumOf(values, values.size()));
    run(sql, values);
}

void Database::forEachCheckedRow(const QString& sql, const Values& values, const Visit& visit)
{
    forEachRow(sql, values, [&](const Values& row) {
        if (!row.last().isNull() && row.last().toLongLong() != checksumOf(row, row.size() - 1)) {
            failAsDamaged("some of its bytes have changed since they were written");
        }
        visit(row);
    });
}

void Database::transaction(const std::function<void()>& work)
{
    run(QStringLiteral("BEGIN IMMEDIATE"));
    // After some failures SQLite has rolled back already, so the outcome of this is of no interest.
    auto rollBack = qScopeGuard([this] { m_connection.rollback(); });
    work();
    run(QStringLiteral("COMMIT"));
    rollBack.dismiss();
}

void Database::fail(const QString& cause) const
{
    throw Error(ErrorKind::Storage,
                QString("The store %1 cannot be used: %2.").arg(QDir::toNativeSeparators(m_file), cause));
}

void Database::failAsDamaged(const QString& cause) const
{
    throw Error(ErrorKind::Storage,
                QString("The store %1 is damaged: %2.").arg(QDir::toNativeSeparators(m_file), cause));
}

void Database::failWith(const QSqlError& error) const
{
    constexpr uint corrupt = 11;
    constexpr uint notADatabase = 26;
    if (const uint code = error.nativeErrorCode().toUInt() & 0xffU; code == corrupt || code == notADatabase) {
        failAsDamaged(error.databaseText());
    }
    fail(error.databaseText());
}

QSqlQuery& Database::prepared(const QString& sql)
{
    if (const auto found = m_statements.find(sql); found != m_statements.end()) {
        return found->second;
    }
    QSqlQuery query(m_connection);
    query.setForwardOnly(true);
    if (!query.prepare(sql)) {
        failWith(query.lastError());
    }
    return m_statements.emplace(sql, std::move(query)).first->second;
}

void Database::close()
{
    m_statements.clear();
    const QString name = m_connection.connectionName();
    m_connection = {};
    QSqlDatabase::removeDatabase(name);
}

} // namespace busbar::store
