// ranks: 1
#include <mpi.h>
#include <stdio.h>

static int copy(MPI_Comm old, int key, void *extra, void *in, void *out, int *flag) {
    *(int **)out = (int *)in + 1;
    *flag = 1;
    return MPI_SUCCESS;
}

static int forget(MPI_Comm comm, int key, void *value, void *extra) {
    printf("%s %d\n", (char *)extra, *(int *)value);
    return MPI_SUCCESS;
}

int main(void) {
    int values[] = {10, 20, 30}, key, flag, length, *got;
    char text[MPI_MAX_INFO_KEY + 1];
    MPI_Comm twin;
    MPI_Info info, other;
    MPI_Init(NULL, NULL);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &got, &flag);
    printf("tags: %d %d\n", flag, *got >= 32767);
    MPI_Comm_create_keyval(copy, forget, &key, "deleted");
    MPI_Comm_get_attr(MPI_COMM_SELF, key, &got, &flag);
    printf("before: %d\n", flag);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &values[2]);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &values[0]);
    MPI_Comm_dup(MPI_COMM_SELF, &twin);
    MPI_Comm_get_attr(twin, key, &got, &flag);
    printf("copied: %d %d\n", flag, *got);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_set_name(twin, "twin");
    MPI_Comm_get_name(twin, text, &length);
    printf("%s %d\n", text, length);
    MPI_Type_get_name(MPI_LONG_LONG, text, &length);
    printf("%s\n", text);
    MPI_Comm_free(&twin);

    MPI_Info_create(&info);
    MPI_Info_set(info, "colour", "red");
    MPI_Info_set(info, "shape", "square");
    MPI_Info_set(info, "colour", "yellow");
    MPI_Info_dup(info, &other);
    MPI_Info_delete(info, "colour");
    MPI_Info_get_nthkey(info, 0, text);
    MPI_Info_get_nkeys(other, &length);
    printf("%s, %d keys\n", text, length);
    MPI_Info_get_valuelen(other, "colour", &length, &flag);
    MPI_Info_get(other, "colour", 20, text, &flag);
    printf("%s %d\n", text, length);
    MPI_Info_get_string(other, "shape", &length, text, &flag);
    printf("needs %d\n", length);
    MPI_Info_free(&info);
    MPI_Info_free(&other);
    MPI_Finalize();
}
