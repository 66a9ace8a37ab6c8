/* The helper of the portable library, which holds its code so that HDF5 travels only once. */
int hblock_serve_scans(void);

int main(void)
{
    return hblock_serve_scans();
}
