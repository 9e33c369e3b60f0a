// ranks: 1
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { int value; struct node *left, *right; };

static void insert(struct node **at, int value) {
    while (*at) at = value < (*at)->value ? &(*at)->left : &(*at)->right;
    *at = calloc(1, sizeof **at);
    (*at)->value = value;
}

static void drain(struct node *n) {
    if (!n) return;
    drain(n->left);
    printf("%d ", n->value);
    drain(n->right);
    free(n);
}

static double trace(int n, double m[n][n]) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += m[i][i];
    return sum;
}

int main(void) {
    struct node *root = NULL;
    for (int i = 0; i < 9; i++) insert(&root, i * 5 % 9);
    drain(root);
    puts("sorted");
    for (int n = 2; n < 4; n++) {
        double local[n][n], (*heap)[n] = malloc(sizeof(double[n][n]));
        for (int i = 0; i < n * n; i++) local[i / n][i % n] = i;
        memcpy(heap, local, sizeof local);
        printf("%zu %g %g %td\n", sizeof local, trace(n, local), heap[n - 1][0], &heap[1] - heap);
        free(heap);
    }
    int a[5] = {10, 20, 30, 40, 50}, *p = a, *end = a + 5, *from_one = a - 1;
    int first = *p++, second = *++p;
    printf("%d %d %td %d %d %d\n", first, second, end - p, end[-1], 1[a], from_one[1]);
    printf("%d %td\n", *(int *)((uintptr_t)a + 8), (char *)end - (char *)a);
    int **rows = malloc(2 * sizeof *rows), *block = malloc(6 * sizeof *block), **copy = malloc(2 * sizeof *copy);
    for (int i = 0; i < 6; i++) block[i] = i * i;
    rows[0] = block, rows[1] = block + 3;
    memcpy(copy, rows, 2 * sizeof *rows);
    printf("%d\n", copy[1][2]);
    free(copy), free(rows), free(block);
    return 0;
}
