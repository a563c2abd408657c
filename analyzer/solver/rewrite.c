#include "analyzer/solver/rewrite.h"

#include "common/text.h"

#include <inttypes.h>

bool symbols_contain(const SymbolList *symbols, const Symbol *symbol)
{
    list_each (Symbol *const, listed, symbols)
        if (*listed == symbol)
            return true;
    return false;
}

void poly_list_symbols(const Poly *poly, SymbolList *symbols)
{
    for (size_t i = 0; poly && i < poly->count; i++)
        for (int f = 0; f < MAX_DEGREE && poly->terms[i].factors[f]; f++) {
            Symbol *symbol = poly->algebra->symbols.items[poly->terms[i].factors[f]];
            if (!symbols_contain(symbols, symbol))
                list_push(poly->algebra->arena, symbols, symbol);
        }
}

static void list_fact_symbols(const Fact *fact, SymbolList *symbols)
{
    poly_list_symbols(fact->test.poly, symbols);
    for (int side = 0; fact->either && side < 2; side++)
        for (const Fact *f = fact->either->sides[side]; f; f = f->previous)
            list_fact_symbols(f, symbols);
}

// Adds the symbols in the definitions of those from index `first` on, transitively.
static void follow_definitions(SymbolList *symbols, size_t first)
{
    for (size_t i = first; i < symbols->count; i++) {
        const Symbol *symbol = symbols->items[i];
        poly_list_symbols(symbol->a, symbols);
        poly_list_symbols(symbol->b, symbols);
        if (symbol->choice)
            list_fact_symbols(&(Fact){.either = symbol->choice}, symbols);
    }
}

void poly_gather_symbols(const Poly *poly, SymbolList *symbols)
{
    size_t first = symbols->count;
    poly_list_symbols(poly, symbols);
    follow_definitions(symbols, first);
}

void fact_gather_symbols(const Fact *fact, SymbolList *symbols)
{
    size_t first = symbols->count;
    list_fact_symbols(fact, symbols);
    follow_definitions(symbols, first);
}

static bool choice_mentions(const Choice *choice, const Symbol *symbol)
{
    for (int side = 0; choice && choice->filter >> symbol->id % 64 & 1 && side < 2; side++)
        for (const Fact *fact = choice->sides[side]; fact; fact = fact->previous)
            if (poly_mentions(fact->test.poly, symbol) || choice_mentions(fact->either, symbol))
                return true;
    return false;
}

bool poly_mentions(const Poly *poly, const Symbol *symbol)
{
    if (!poly || !(poly->filter >> symbol->id % 64 & 1) || !(poly->kinds & symbol->kind))
        return false;
    // A symbol's definition has only older symbols, so factors with lower ids cannot mention it.
    for (size_t i = 0; i < poly->count; i++)
        for (int f = 0; f < MAX_DEGREE && poly->terms[i].factors[f] >= symbol->id; f++) {
            const Symbol *part = poly->algebra->symbols.items[poly->terms[i].factors[f]];
            if (part == symbol || poly_mentions(part->a, symbol) ||
                poly_mentions(part->b, symbol) || choice_mentions(part->choice, symbol))
                return true;
        }
    return false;
}

const Poly *poly_rewrite(const Poly *poly, Rewriter *rewriter)
{
    if (!poly || !poly->kinds)
        return poly;
    Algebra *algebra = poly->algebra;
    const Poly *sum = algebra->zero;
    for (size_t i = 0; sum && i < poly->count; i++) {
        const Monomial *term = &poly->terms[i];
        const Poly *product = poly_constant(algebra, term->coefficient);
        for (int f = 0; product && f < MAX_DEGREE && term->factors[f]; f++)
            product = poly_multiply(
                product, rewriter->replace(rewriter, algebra->symbols.items[term->factors[f]]));
        sum = poly_add(sum, product);
    }
    return sum;
}

typedef struct {
    Rewriter rewriter;
    const Symbol *symbol;
    const Poly *value;
} Substitution;

static const Poly *substitute(Rewriter *rewriter, const Symbol *symbol)
{
    const Substitution *substitution = (const Substitution *)rewriter;
    if (symbol == substitution->symbol)
        return substitution->value;
    if (!symbol->a || !poly_mentions(symbol->poly, substitution->symbol))
        return symbol->poly;
    if (!symbol->choice)
        return poly_quotient(poly_rewrite(symbol->a, rewriter), poly_rewrite(symbol->b, rewriter));
    if (choice_mentions(symbol->choice, substitution->symbol))
        return NULL;
    return poly_select(symbol->choice, poly_rewrite(symbol->a, rewriter),
                       poly_rewrite(symbol->b, rewriter));
}

const Poly *poly_substitute(const Poly *poly, const Symbol *symbol, const Poly *value)
{
    if (!poly_mentions(poly, symbol))
        return poly;
    Substitution substitution = {{substitute}, symbol, value};
    return poly_rewrite(poly, &substitution.rewriter);
}

const Poly *poly_at_start(const Poly *poly)
{
    if (!poly || !(poly->kinds & SYMBOL_COUNTER))
        return poly;
    SymbolList symbols = {0};
    poly_gather_symbols(poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if (poly && (*symbol)->kind == SYMBOL_COUNTER)
            poly = poly_substitute(poly, *symbol, poly->algebra->zero);
    return poly;
}

static void write_poly(Text *text, const Poly *poly);

static void write_grouped(Text *text, const Poly *poly)
{
    bool is_simple = poly_is_constant(poly, NULL) || poly_as_symbol(poly);
    text_add(text, is_simple ? "" : "(");
    write_poly(text, poly);
    text_add(text, is_simple ? "" : ")");
}

static void write_symbol(Text *text, const Symbol *symbol)
{
    if (symbol->name || symbol->kind != SYMBOL_QUOTIENT) {
        text_add(text, symbol->name ? symbol->name : "?");
        return;
    }
    text_add(text, "(");
    write_grouped(text, symbol->a);
    text_add(text, "/");
    write_grouped(text, symbol->b);
    text_add(text, ")");
}

static void write_term(Text *text, const Algebra *algebra, const Monomial *term, bool is_first)
{
    int64_t size = imaxabs(term->coefficient);
    if (term->coefficient < 0)
        text_add(text, is_first ? "-" : " - ");
    else if (!is_first)
        text_add(text, " + ");
    if (size != 1 || !term->factors[0])
        text_printf(text, "%" PRId64 "%s", size, term->factors[0] ? "*" : "");
    for (int f = MAX_DEGREE - 1; f >= 0; f--)
        if (term->factors[f]) {
            write_symbol(text, algebra->symbols.items[term->factors[f]]);
            text_add(text, f ? "*" : "");
        }
}

static void write_poly(Text *text, const Poly *poly)
{
    size_t written = 0;
    for (int negative = 0; negative < 2; negative++)
        for (size_t i = 0; i < poly->count; i++)
            if ((poly->terms[i].coefficient < 0) == negative)
                write_term(text, poly->algebra, &poly->terms[i], written++ == 0);
    if (!written)
        text_add(text, "0");
}

static const Poly *as_named(Rewriter *rewriter, const Symbol *symbol)
{
    (void)rewriter;
    return !symbol->name && symbol->in_named_terms ? symbol->in_named_terms : symbol->poly;
}

const char *poly_text(const Poly *poly)
{
    if (poly && poly->kinds & SYMBOL_COUNTER)
        poly = poly_rewrite(poly, &(Rewriter){as_named});
    if (!poly)
        return "?";
    Text text = {.arena = poly->algebra->arena};
    write_poly(&text, poly);
    return text_string(&text);
}
